import httpx
import pytest
from playwright.sync_api import expect

from companion.errors import BadInput
from companion.language import tr
from tests.language.catalogues import use_catalogues
from tests.web.pages import PHONE
from tests.web.pseudo import in_pseudo, overflowing, pseudo, untranslated


@pytest.fixture
def catalogues(tmp_path, monkeypatch):
    return use_catalogues(tmp_path, monkeypatch)


def run(page, script):
    return page.evaluate(f"import('/static/js/language.js').then(({{ tr, trc, trn, ...more }}) => {script})")


def test_each_browser_has_its_own_language_and_remembers_the_switch(catalogues, tapped, visit):
    german, french = (visit(tapped.url, **PHONE, locale=locale) for locale in ("de-AT", "fr"))
    assert [run(page, "tr('Table')") for page in (german, french)] == ["Tisch", "Table"]
    german.locator("#device button").tap()
    german.get_by_label("Sprache").select_option(label="日本語")
    expect(german.locator("html")).to_have_attribute("lang", "ja")
    german.wait_for_load_state()
    german.goto(tapped.url + "?again")
    assert run(german, "tr('Table')") == "テーブル"
    expect(french.locator("html")).to_have_attribute("lang", "en")
    german.goto(tapped.url.rstrip("/") + "/overlay")
    assert german.evaluate("catalogue.code") == "en"


def test_scripts_word_messages_as_python_does(catalogues, tapped, visit):
    def says(locale, script):
        return run(visit(tapped.url, **PHONE, locale=locale), script)

    points = "[1, 2, 11, 221].map((count) => trn('{count} point', '{count} points', count))"
    assert says("ru", points) == ["1 очко", "2 очка", "11 очков", "221 очко"]
    assert says(
        "de",
        """[trc('reply', 'Pass'), tr('Waiting for {names}.', { names: ['{names}', 'B', 'C'] }), tr('constructor'),
            tr('It loses {loss}.', { loss: more.number(0.1, 3) }),
            tr('{name} wins {points}.', { name: document.createElement('b'), points: 2 })
                .map((part) => part.tagName ?? part)]""",
    ) == [
        "Ablehnen",
        "Wir warten auf {names}, B und C.",
        "constructor",
        "Das kostet 0,100.",
        ["", "B", " gewinnt ", "2", "."],
    ]
    assert says("tr", "more.asSentence('iki zar')") == "İki zar."
    assert says("tr", "more.asSentence('ilk.mp4 boş')") == "ilk.mp4 boş."
    assert says("ja", "more.sentences(more.asSentence('はい'), '', more.asSentence('いいえ。'))") == "はい。いいえ。"


def test_a_refusal_is_in_the_language_that_was_asked_for(catalogues, tapped, monkeypatch):
    def refuse(code):
        raise BadInput(tr("Waiting for {names}.", names="Bo"))

    monkeypatch.setattr("companion.web.languages.own_name", refuse)
    with httpx.Client(base_url=tapped.url, headers={"accept-language": "ja"}, timeout=60, trust_env=False) as client:
        assert client.post("/language/xx").status_code == 400
        assert client.get("/catalogue.js?lang=de").json()["error"] == "Wir warten auf Bo."
        assert client.get("/catalogue.js?lang=xx").json()["error"] == "Waiting for Bo."


def test_the_pseudo_language_shows_up_english_and_overflow(tapped, visit):
    page = visit(tapped.url, **in_pseudo(PHONE))
    expect(page.locator("#device button")).to_be_visible()
    run(
        page,
        """import('/static/js/dom.js').then(({ h }) => {
            const [narrow, roomy] = [h('p', {}, tr('Language')), h('p', {}, tr('Paused.'), ' Ann 3-1')];
            narrow.style.width = '20px';
            const fragment = h('p', { title: 'Hint' }, trc('full stop', '{text}.', { text: 'left out' }));
            document.body = h('body', {}, narrow, roomy, fragment, h('p', { translate: 'no' }, 'XGID'));
        })""",
    )
    assert untranslated(page, "Ann") == ["Hint", "⟦left out.⟧"]
    assert overflowing(page) == [pseudo("Language")]
