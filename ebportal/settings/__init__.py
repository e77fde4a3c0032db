"""Settings. All that an operator may change comes from the environment; see docs/operating.md."""

from ebportal.settings.api import *  # noqa: F403
from ebportal.settings.environment import *  # noqa: F403
from ebportal.settings.jobs import *  # noqa: F403
from ebportal.settings.logs import *  # noqa: F403
from ebportal.settings.protection import *  # noqa: F403
from ebportal.settings.sign_in import *  # noqa: F403
from ebportal.settings.site import *  # noqa: F403
from ebportal.settings.storage import *  # noqa: F403
