"""Build what frameworks leave until the first request, so that each copy need not. No view or middleware is called."""

import gc
import sys
import time

TYPE_CHECKING = False  # the runtime may have no standard library
if TYPE_CHECKING:
    from typing import Any

THREADS_GRACE = 1.0


def prepare_werkzeug(routing: Any) -> None:
    import re

    "localhost".encode("idna")  # binding a map to a request loads this codec
    for url_map in [each for each in gc.get_objects() if issubclass(type(each), routing.Map)]:
        url_map.update()
        for rule in url_map.iter_rules():
            for part in rule._parts:
                if not part.static:
                    re.compile(part.content)  # the matcher relies on re's cache


def prepare_django_urls(urls: Any) -> None:
    urls.get_resolver().reverse_dict  # noqa: B018 - it imports the URLconf
    compile_patterns(urls.get_resolver())


def compile_patterns(entry: Any) -> None:
    entry.pattern.regex  # noqa: B018 - it is compiled on first use
    for child in getattr(entry, "url_patterns", ()):
        compile_patterns(child)


def prepare_django_templates(template: Any) -> None:
    for backend in template.engines.all():
        if engine := getattr(backend, "engine", None):
            engine.template_loaders, engine.template_context_processors  # noqa: B018 - they are imported on first use


def prepare_django_settings(conf: Any) -> None:
    from django.utils import formats, module_loading, translation  # type: ignore[import-not-found]

    for app, setting in ("messages", "MESSAGE_STORAGE"), ("sessions", "SESSION_SERIALIZER"):
        if f"django.contrib.{app}" in conf.settings.INSTALLED_APPS:
            module_loading.import_string(getattr(conf.settings, setting))
    translation.gettext("Home")  # which loads the catalogues of the default language
    formats.get_format("DECIMAL_SEPARATOR")


def prepare_django_patterns(functional: Any) -> None:
    for lazy in [each for each in gc.get_objects() if type(each) is functional.SimpleLazyObject]:
        if getattr(lazy._setupfunc, "__module__", "") == "django.utils.regex_helper":
            lazy.pattern  # noqa: B018 - it is compiled on first use


def await_threads(threading: Any) -> None:
    """Give the threads that served a warming request, and have been told to end, time to do so."""
    deadline = time.monotonic() + THREADS_GRACE
    for thread in threading.enumerate():
        if thread is not threading.current_thread():
            thread.join(deadline - time.monotonic())


STEPS = {
    "werkzeug.routing": prepare_werkzeug,
    "django.urls": prepare_django_urls,
    "django.template": prepare_django_templates,
    "django.conf": prepare_django_settings,
    "django.utils.functional": prepare_django_patterns,
    "threading": await_threads,
}

for name, prepare in STEPS.items():
    if module := sys.modules.get(name):
        try:
            prepare(module)
        except Exception:  # a request will meet the same fault, and report it
            continue
