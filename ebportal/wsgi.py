import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import resolve

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ebportal.settings")
application = get_wsgi_application()
resolve("/healthz")  # imports every view now, not during the first request
gc.freeze()  # or each full collection would walk all that was imported, and hold up a request by 0.1 s
