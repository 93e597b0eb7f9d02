"""The site's routes, behind the yardstick: a view that only loads the session and the user."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from whetstone.urls import urlpatterns as own


def floor(request: HttpRequest) -> HttpResponse:
    return HttpResponse(str(request.user.pk))


urlpatterns = [path("floor", floor), *own]
