"""What `web.middleware.once` remembers of a form."""

from django.db import models


class Submission(models.Model):
    """A form that was sent, and the answer to give if it comes again. It has no `status` while it is being handled."""

    digest = models.CharField(max_length=64, unique=True)
    made_at = models.DateTimeField(auto_now_add=True, db_index=True)
    status = models.PositiveSmallIntegerField(null=True, blank=True)
    headers = models.JSONField(default=dict)
    cookies = models.JSONField(default=list)
    body = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.digest
