"""The widget that puts HTML on the page."""

from streamlit.testing.v1 import AppTest


def test_the_page_escapes_a_plain_string_and_keeps_rendered_html():
    def script():
        from playground.render.html import bold
        from playground.ui.widgets import markup

        markup.show("<i>", bold("<i>\ud800"))

    (element,) = AppTest.from_function(script, default_timeout=30).run().get("html")
    assert element.proto.body == '<div class="pg">&lt;i&gt;<b>&lt;i&gt;\\ud800</b></div>'
