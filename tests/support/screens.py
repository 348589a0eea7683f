"""What a Textual app has on its screen."""

from tests.support.waiting import eventually


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def shows(app, words):
    await eventually(lambda: words in screen_text(app))
