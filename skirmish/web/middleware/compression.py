"""Compression of answers."""

from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class Compression(GZipMiddleware):
    """Leaves files and pictures alone. They are packed already, and a download's progress needs their length."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_packed = isinstance(response, FileResponse) or response.get("Content-Type") == "image/webp"
        return response if is_packed else super().process_response(request, response)
