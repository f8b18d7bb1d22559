import io

from django.conf import settings
from django.core.wsgi import get_wsgi_application

settings.configure(
    ROOT_URLCONF="site_urls",
    ALLOWED_HOSTS=["*"],
    SECRET_KEY="test",
    MIDDLEWARE=["django.middleware.locale.LocaleMiddleware"],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
)
app = get_wsgi_application()


def check():
    environ = {"REQUEST_METHOD": "GET", "PATH_INFO": "/", "SERVER_NAME": "localhost", "SERVER_PORT": "80"}
    environ |= {"HTTP_ACCEPT_LANGUAGE": "fr", "wsgi.input": io.BytesIO()}
    return b"".join(app(environ, lambda status, headers: None)).decode()
