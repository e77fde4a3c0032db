from django.urls import path

from submissions.views.contribute import batches, listing, sending, submission

urlpatterns = [
    path("contribute/", sending.contribute, name="contribute"),
    path("contribute/known-stars/", sending.known_stars, name="known-stars"),
    path("submissions/", listing.my_submissions, name="my-submissions"),
    path("submissions/<int:pk>/", submission.page, name="submission"),
    path("submissions/<int:pk>/mend/", sending.mend_in_full, name="mend"),
    path("submissions/<int:pk>/withdraw/", submission.take_back, name="withdraw"),
    path("batches/", batches.listing, name="batches"),
    path("batches/<int:pk>/", batches.page, name="batch"),
    path("batches/<int:pk>/withdraw/", batches.take_back, name="withdraw-batch"),
]
