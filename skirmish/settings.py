"""Settings. The environment variables they read are described in docs/hosting.md."""

from pathlib import Path
from urllib.parse import urlsplit

from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from skirmish.rules import limits
from skirmish.rules.registry import RULESETS, RulesetError
from skirmish.server import environment
from skirmish.server.data_folder import open_data_folder

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR, SECRET_KEY = open_data_folder()

try:
    RULESET_DIRS = {name: RULESETS.folders(name) for name in ("templates", "static", "locale")}
except RulesetError as conflict:
    raise ImproperlyConfigured(conflict) from None

DEBUG = environment.switch("SKIRMISH_DEBUG")

# SKIRMISH_URL makes this a shared host, where GMs sign in with passwords. `serve --public-url` only adds an address.
PUBLIC_URL = environment.origin("SKIRMISH_URL", "https://maps.example.org")
IS_SHARED_HOST = bool(PUBLIC_URL)
PUBLIC_URL = PUBLIC_URL or environment.origin("SKIRMISH_PUBLIC_URL", "https://maps.example.org")
# Besides this machine itself.
TRUSTED_PROXIES = environment.networks("SKIRMISH_TRUSTED_PROXIES")
OPEN_SIGN_UP = environment.switch("SKIRMISH_SIGNUP")
if OPEN_SIGN_UP and not IS_SHARED_HOST:
    raise ImproperlyConfigured("SKIRMISH_SIGNUP is for a shared host: set SKIRMISH_URL too.")
# Set by `serve --lan`: the addresses that invitations may name, the likeliest first.
LAN_URLS = environment.origins("SKIRMISH_LAN_URL", "http://192.168.1.20:8000")

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.hosts(PUBLIC_URL, *LAN_URLS)]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if IS_SHARED_HOST and PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
SILENCED_SYSTEM_CHECKS = [
    "security.W005",  # HSTS for subdomains and
    "security.W021",  # its preload list would bind the owner's other sites.
]

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "skirmish.accounts",
    "skirmish.battles",
    "skirmish.campaigns",
    "skirmish.library",
    "skirmish.web",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "skirmish.web.middleware.security.content_security_policy",
    "skirmish.web.middleware.security.secure_cookies",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "skirmish.web.middleware.compression.Compression",
    "django.middleware.locale.LocaleMiddleware",
    "skirmish.web.middleware.security.TemporaryRedirects",
    "skirmish.web.middleware.once.once_only",  # Above all that set cookies, so that it can repeat them.
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "skirmish.web.unavailable.UnavailableRulesetMiddleware",
]
ROOT_URLCONF = "skirmish.urls"
ASGI_APPLICATION = "skirmish.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "DIRS": [ASSETS_DIR / "templates", *RULESET_DIRS["templates"]],
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "skirmish.web.rendering.tags",
                "skirmish.web.rendering.faces",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {"default": environment.database(DATA_DIR / "skirmish.db")}

CHANNEL_LAYERS = {"default": environment.channel_layer()}
CACHES = global_settings.CACHES | environment.shared_cache()
# Redis is what several workers share.
HAS_REDIS = "shared" in CACHES
HEARTBEAT_SECONDS = 5.0

LOGIN_URL = "sign-in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_SAMESITE = "Lax"
SECURE_REFERRER_POLICY = "same-origin"
CSRF_FAILURE_VIEW = "skirmish.web.views.errors.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY_BYTES

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pl", "Polski"), ("ru", "Русский")]
LOCALE_PATHS = [PACKAGE_DIR / "locale", *RULESET_DIRS["locale"]]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static", *RULESET_DIRS["static"]]
STATIC_ROOT = DATA_DIR / "collected-static"
if not DEBUG:
    STORAGES = global_settings.STORAGES | {
        "staticfiles": {"BACKEND": "skirmish.server.static_files.HashedFolderStorage"}
    }

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"()": "skirmish.web.middleware.security.RedactingFormatter"}},
    "filters": {
        "outages": {"()": "skirmish.server.outages.OutageFilter"},
        "redis": {"()": "skirmish.server.log_floods.RedisOutageFilter"},
        "repeats": {"()": "skirmish.server.log_floods.RepeatFilter"},
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "redacting", "filters": ["outages", "repeats"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "channels_redis.pubsub": {"filters": ["redis"]},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # `views.errors` says it in one line.
    },
}
