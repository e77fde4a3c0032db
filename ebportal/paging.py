from submissions.api.paging import KeysFirst


class NewestFirst(KeysFirst):
    """A cursor makes the last page as quick as the first."""

    ordering = "-id"
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500
