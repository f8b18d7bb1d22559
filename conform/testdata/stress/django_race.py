"""A thread may render with a template that another has yet to compile."""

import os
import threading

os.environ["TZ"] = "UTC"

import django
from django.conf import settings
from django.template import Context, Engine

settings.configure(INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth"])
django.setup()


class Pages:
    is_ready = False
    greeting = None


def render():
    if not Pages.is_ready:
        Pages.is_ready = True
        Pages.greeting = Engine().from_string("Hello, {{ name }}")
    Pages.greeting.render(Context({"name": "Ada"}))


threads = [threading.Thread(target=render) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
