"""Signing in and out."""

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from skirmish.accounts import sign_in as accounts
from skirmish.battles.notify import notify_hubs
from skirmish.web.access.throttles import FAILED_SIGN_INS
from skirmish.web.error_page import error_page


@ensure_csrf_cookie
def sign_in(request: HttpRequest) -> HttpResponse:
    form = AuthenticationForm(request, request.POST or None, label_suffix="")
    if form.is_bound:
        # Counted beforehand, or guesses sent together would all pass while the first was being hashed.
        if not FAILED_SIGN_INS.take(_address(request)):
            return _too_many(request)
        if form.is_valid():
            FAILED_SIGN_INS.give_back(_address(request))
            return _let_in(request, form.get_user())
    context = {"form": form, "is_shared_host": settings.IS_SHARED_HOST, "open_sign_up": settings.OPEN_SIGN_UP}
    return render(request, "pages/sign_in.html", context)


@ensure_csrf_cookie
def use_sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    """Signs in by a one-time link. A GET only shows a button, so that a link preview cannot use the token up."""
    if not FAILED_SIGN_INS.has_room(_address(request)):
        return _too_many(request)
    if request.method != "POST" and accounts.find_token(token):
        return render(request, "pages/sign_in_link.html")
    if request.method == "POST" and (user := accounts.use_token(token)):
        return _let_in(request, user)
    if request.user.is_authenticated:
        return redirect("battles")
    FAILED_SIGN_INS.take(_address(request))
    reason = _("This sign-in link has been used or has expired. Run “skirmish link” for a new one.")
    return error_page(request, 403, _("This link is spent"), reason)


def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        raise Http404
    form: UserCreationForm[User] = UserCreationForm(request.POST or None, label_suffix="")
    if form.is_valid():
        return _let_in(request, form.save())
    return render(request, "pages/sign_up.html", {"form": form})


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    owned = list(request.user.battles.values_list("uid", flat=True)) if isinstance(request.user, User) else []
    auth.logout(request)
    for battle_id in owned:
        notify_hubs(battle_id)
    return redirect("sign-in")


def _let_in(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user)
    return redirect("battles")


def _address(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))


def _too_many(request: HttpRequest) -> HttpResponse:
    reason = _("At most %(limit)s failed sign-ins are allowed in a minute. Wait a little.")
    return error_page(request, 429, _("Too many tries"), reason % {"limit": FAILED_SIGN_INS.burst})
