from skirmish.web import progress


def test_only_the_browser_that_waits_learns_how_far_its_job_has_got(client, rf, db, settings, monkeypatch):
    monkeypatch.setattr(progress, "EVERY_SECONDS", 0)

    def done(session):
        client.cookies[settings.SESSION_COOKIE_NAME] = session
        return client.get("/progress/").json()["done"]

    request = rf.get("/", headers={"Cookie": f"{settings.SESSION_COOKIE_NAME}=mine"})
    with progress.tracking(request) as report:
        report(0.25)
        assert (done("mine"), done("theirs")) == (0.25, None)
    assert done("mine") is None
