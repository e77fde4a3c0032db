from django.urls import path

from submissions.views.review import bulk, dashboard, desk, stars, waiting

urlpatterns = [
    path("", dashboard.dashboard, name="dashboard"),
    path("queue/", waiting.listing, name="queue"),
    path("queue/by-<slug:field>/", waiting.groups, name="queue-groups"),
    path("desk/", desk.take_next, name="desk"),
    path("desk/leave/", desk.leave, name="desk-leave"),
    path("desk/blind/", desk.choose_blind, name="desk-blind"),
    path("desk/undo/", desk.undo_reviews, name="desk-undo"),
    path("desk/<int:pk>/", desk.item, name="desk-item"),
    path("desk/<int:pk>/ephemeris/", desk.fix_ephemeris, name="desk-ephemeris"),
    path("grid/", bulk.thumbnails, name="grid"),
    path("batches/<int:pk>/", bulk.sample, name="batch-sample"),
    path("disputes/", stars.dispute_list, name="disputes"),
    path("stars/<int:pk>/", stars.star_page, name="curate-star"),
]
