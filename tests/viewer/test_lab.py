import json

from playwright.sync_api import expect


def ready(visit, **options):
    page = visit(**options)
    expect(page.locator("#max_epochs")).to_have_value("3000")
    return page


def test_the_page_counts_the_epochs_that_the_command_line_counts(visit, cli):
    page = ready(visit)
    page.fill("#learning_rate", "0,01")
    page.click("#run")
    expect(page.locator("#summary")).to_contain_text("Stopped")
    flags = ["--rule=adaline", "--rate=0.01", "--seed", page.input_value("#seed"), "--json"]
    epochs = json.loads(cli("train", "oblique", *flags).stdout)["epochs"]
    expect(page.locator("#epoch")).to_have_text(f"Epoch {epochs} of {epochs}")


def test_each_run_draws_a_seed_unless_it_is_pinned(visit):
    page = ready(visit)

    def run():
        with page.expect_response("**/api/run") as reply:
            page.click("#run")
        expect(page.locator("#seed")).to_have_value(str(reply.value.json()["seed"]))
        return page.input_value("#seed")

    first, second = run(), run()
    page.check("#pin")
    assert first != second == run()


def test_the_mse_only_button(visit):
    page = ready(visit)
    page.click("#run")
    expect(page.locator("#curves .annotation")).to_have_count(3)
    page.click("#mse-only")
    expect(page.locator("#curves .annotation")).to_have_text(["Mean squared error"])


def test_errors_follow_the_language_of_the_browser(visit):
    page = ready(visit, locale="fr-BE")
    page.fill("#learning_rate", "-1")
    page.get_by_role("button", name="Lancer").click()
    expect(page.locator("#summary")).to_contain_text("un nombre supérieur à 0")
