"""Sending a release's zip, which may be far larger than the web process."""

from django.http import FileResponse

from catalogue.models import Release

BLOCK = 2**18


def download(release: Release) -> FileResponse:
    file = release.archive.storage.open(str(release.archive))
    # A file in S3 fetches all of itself into memory at the first read; the body of its object is a stream.
    stream = file.obj.get()["Body"] if hasattr(file, "obj") else file
    response = FileResponse(stream, as_attachment=True, filename=release.filename, content_type="application/zip")
    response.block_size = BLOCK
    response["Content-Length"] = str(release.size)
    response["ETag"] = f'"{release.sha256}"'
    return response
