"""Who may call each address, by its name. A pair gives one rule for reading and one for changing.

The submission and the batch in an address are the owner's, and not accepted; the star is a public one.
"""

ADMIN = {"admin"}
CURATOR = ADMIN | {"curator"}
OWNER = ADMIN | {"owner"}
OWNER_OR_CURATOR = OWNER | CURATOR
USER = OWNER_OR_CURATOR | {"stranger"}
ANYONE = USER | {"visitor"}
NOBODY = set()  # without a secret in the address, which the walk guesses wrong


def each(rule, names):
    return dict.fromkeys(names.split(), rule)


RULES = {
    **each(ANYONE, "healthz home api-docs api:schema api:trial-list api:batch-template wanted api:wanted"),
    **each(ANYONE, "catalogue star api:star-list api:star-detail api:star-sample api:stars-csv api:stars-votable"),
    **each(ANYONE, "api:cone-search releases release api:release-zip"),
    **each(ANYONE, "models model model-report api:model-list api:model-detail api:model-data api:model-download"),
    **each(NOBODY, "trial trial-delete api:trial-detail first-admin api:token-detail"),
    **each(USER, "profile new-token revoke-token delete-account api:account api:account-export api:token-list"),
    **each(USER, "contribute known-stars my-submissions batches api:submission-list api:batch-list"),
    **each(OWNER_OR_CURATOR, "api:curve-image api:curve-download api:plot-data api:upload-file"),
    **each(OWNER_OR_CURATOR, "api:batch-detail api:batch-archive api:batch-report api:batch-rows"),
    **each(OWNER, "withdraw withdraw-batch api:submission-withdraw api:batch-withdraw"),
    **each({"owner"}, "mend api:batch-resend"),
    "batch": (OWNER_OR_CURATOR, {"owner"}),
    **each((OWNER_OR_CURATOR, {"owner"}), "submission api:submission-detail"),
    **each(CURATOR, "dashboard queue queue-groups grid batch-sample disputes curate-star"),
    **each(CURATOR, "desk desk-leave desk-blind desk-undo desk-item desk-ephemeris"),
    **each(CURATOR, "api:dashboard api:reviews api:refold api:undo api:batch-sample api:batch-accept"),
    **each(CURATOR, "api:disputes api:settle api:merges api:merge-candidates"),
    **each(CURATOR, "api:queue-list api:queue-next api:queue-take api:queue-hold"),
    **each(CURATOR, "api:queue-take-grid api:queue-accept-grid training-runs training-run"),
    **each((CURATOR, ADMIN), "api:training-run-list api:training-run-detail api:training-schedule"),
    **each((ANYONE, ADMIN), "api:release-list api:release-detail"),
    **each(ADMIN, "start-run reschedule cancel-run api:training-run-cancel activate-model api:model-activate"),
    **each(ADMIN, "make-release status api:status metrics"),
}
