"""docs/hosting.md lists the environment variables. Loading this file touches neither disk nor database."""

import secrets
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
import font_source_serif_pro
import platformdirs
from csp.constants import NONE, SELF

from whetstone.databases import database_settings

django_stubs_ext.monkeypatch()  # lets forms and admin classes name their model, for mypy
env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them at the top.
ASSETS = PACKAGE.parent if (PACKAGE.parent / "manage.py").exists() else PACKAGE
DATA = Path(env.str("WHETSTONE_DATA", default="") or platformdirs.user_data_dir("whetstone", False)).expanduser()

DEBUG = env.bool("WHETSTONE_DEBUG", default=False)
GIVEN_SECRET_KEY = env.str("WHETSTONE_SECRET_KEY", default="")
# Unless one is given, `serve` puts the key that is kept in the database in place of this throwaway.
SECRET_KEY = GIVEN_SECRET_KEY or secrets.token_urlsafe(50)

PUBLIC_URL = env.str("WHETSTONE_URL", default="").strip().rstrip("/")
# Where phones reach a server without a public address. `serve` fills it in.
NETWORK_URL = ""
TRUSTED_PROXIES = [proxy.strip() for proxy in env.list("WHETSTONE_PROXIES", default=[])]
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *(host.strip() for host in env.list("WHETSTONE_HOSTS", default=[]))]
if public_host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(public_host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Browsers' lists are slow to forget a domain, so this is for its owner to choose.
    SECURE_HSTS_PRELOAD = env.bool("WHETSTONE_HSTS_PRELOAD", default=False)
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

THREADS = 4  # for each worker, and so the size of its pool
DATABASES = {"default": database_settings(env.str("DATABASE_URL", default=""), DATA, THREADS)}
BACKUPS_KEPT = env.str("WHETSTONE_BACKUPS", default="").strip() or ("0" if env.str("DATABASE_URL", default="") else "7")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "whetstone",
    "notebook",
    "training",
    "bestiary",
    "characters",
    "campaigns",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "import_export",
    "ninja",
    "template_partials",
]

MIDDLEWARE = [
    "whetstone.proxies.believe_proxies",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "whetstone.middleware.refuse_huge_requests",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "campaigns.middleware.HtmxMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "axes.middleware.AxesMiddleware",
    "campaigns.presses.PressMiddleware",
]

ROOT_URLCONF = "whetstone.urls"
AUTH_USER_MODEL = "campaigns.User"
LOGIN_URL = LOGOUT_REDIRECT_URL = "/sign-in"
LOGIN_REDIRECT_URL = "/"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60  # a table may meet only once a month
CSRF_FAILURE_VIEW = "whetstone.views.errors.stale_form"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]

# A whole table shares one address, so one player's typing must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 6
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_CALLABLE = "whetstone.views.errors.locked_out"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "campaigns.pages.seat_context",
                "characters.pages.coinage_context",
            ],
            "builtins": ["campaigns.templatetags.table"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("fonts", font_source_serif_pro.font_directory)]
STATIC_ROOT = DATA / "static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}
WHITENOISE_SKIP_COMPRESS_EXTENSIONS = ["map", "png"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024

DISCORD_API = "https://discord.com/api/v10"

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Refusals are no faults, and their addresses may hold a link's secret.
    "loggers": {name: {"level": "ERROR"} for name in ("django", "axes", "psycopg.pool")},
}
