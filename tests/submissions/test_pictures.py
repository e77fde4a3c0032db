import numpy as np
from django.core.files.base import ContentFile

from lightcurves.folding import fold_phases
from submissions.intake import store, submit
from submissions.models import Submission
from tests.lightcurves.figures import figure


def test_the_picture_of_a_pulsator_gets_an_unreliable_answer_with_the_reason(contributor, work):
    phase = np.random.default_rng(0).random(300)
    picture = figure(fold_phases(phase, 1 + 0.2 * np.sin(2 * np.pi * phase)))
    submit(Submission(contributor=contributor), [store(ContentFile(picture, name="figure.png"))])
    work()
    answer = Submission.objects.get().prediction.answer
    assert (answer["reliable"], answer["warnings"][0]["code"]) == (False, "not_eclipsing")
