from django.http import HttpResponse
from django.template import Context, Template
from django.urls import path
from django.utils import timezone, translation


def greet(request):
    assert translation.gettext("Monday") == "lundi"
    assert timezone.localtime().tzname() in ("CST", "CDT")
    return HttpResponse(Template("{{ word|lower }}").render(Context({"word": "HELLO"})))


urlpatterns = [path("", greet)]
