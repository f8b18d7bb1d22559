"""A small Django site with the applications and middleware of a new project, and no database."""

from typing import Any

from django.conf import settings  # type: ignore[import-not-found]
from django.contrib import admin  # type: ignore[import-not-found]
from django.core.wsgi import get_wsgi_application  # type: ignore[import-not-found]
from django.shortcuts import render  # type: ignore[import-not-found]
from django.urls import path  # type: ignore[import-not-found]

PAGE = "<h1>Item {{ number }}, page {{ page }}</h1><ul>{% for tag in tags %}<li>{{ tag|title }}</li>{% endfor %}</ul>"
LOADER = "django.template.loaders.locmem.Loader", {"item.html": PAGE}
APPS = "admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"

settings.configure(
    SECRET_KEY="for a benchmark",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[f"django.contrib.{name}" for name in APPS],
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "OPTIONS": {"loaders": [("django.template.loaders.cached.Loader", [LOADER])]},
    }],
)
app = get_wsgi_application()


def item(request: Any, number: int) -> Any:
    return render(request, "item.html", {"number": number, "page": request.GET.get("page"), "tags": ["new", "sale"]})


urlpatterns = [path("admin/", admin.site.urls), path("items/<int:number>", item)]
