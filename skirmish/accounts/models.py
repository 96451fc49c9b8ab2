"""The model of sign-in links. An account itself is Django's `User`."""

from django.conf import settings
from django.db import models


class SignInToken(models.Model):
    """A one-use sign-in link. Only the digest of its token is stored."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        db_table = "battles_signintoken"

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"
