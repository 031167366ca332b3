"""A made-up provider with a dialect of its own. The model is in its URLs, and the key is in its own header."""

from playground.providers.provider import Provider
from tests.providers.toy.dialect import DEFINITION


class Toy(Provider):
    name = "toyco"
    title = "Toyco"
    dialects = (DEFINITION,)
    base_url = "https://api.toyco.example/v1"
    url_variable = "TOYCO_BASE_URL"
    key_variables = ("TOYCO_API_KEY",)
    key_header = "x-toyco-key"
    key_prefix = ""
