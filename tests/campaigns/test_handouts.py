from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from skirmish.pictures import store
from skirmish.rules.limits import HANDOUT_LENGTH
from tests.formats.maps.files import picture
from tests.support.tabs import without_nonces


def hand_out(group, **fields):
    group.press("handouts/upload/", **fields)
    return group.campaign.handouts.first()


def test_a_handout_is_found_again_in_a_later_battle_and_its_text_stays_text(group):
    ann = group.join("Ann")
    letter = hand_out(group, text="<b>Flee</b>", file=SimpleUploadedFile("Letter.png", picture()))
    group.press(f"handouts/{letter.uid}/", do="put-away")
    group.bring(group.prepare())

    table = group.lands(ann)
    assert all(each in table.get("handouts/").text for each in ("Letter", "&lt;b&gt;Flee"))
    assert table.get(f"handouts/{letter.uid}/picture/")["Content-Type"] == "image/webp"
    assert "Letter" not in group.lands(Client(), "tv").get("handouts/").text


def test_one_that_is_private_or_not_yet_shown_leaves_no_trace_for_others(group):
    ann, others = group.lands(group.join("Ann")), [group.lands(group.join("Bob")), group.lands(Client(), "tv")]

    def seen():
        return [without_nonces(each.get(path).text) for each in others for path in ("", "handouts/")]

    before, member = seen(), group.campaign.members.get(name="Ann")
    private = hand_out(group, member=member.uid, file=SimpleUploadedFile("Dream.png", picture()))
    hand_out(group, text="Later", keep=1)
    assert (private.uid in ann.get().text, "Later" in ann.get("handouts/").text) == (True, False)
    group.press(f"members/{member.uid}/remove/")
    group.join("Ann")

    assert seen()[1::2] == before[1::2]
    assert private.uid not in "".join(seen())
    assert [each.get(f"handouts/{private.uid}/picture/").status_code for each in others] == [404, 404]


def test_a_refusal_keeps_what_was_typed(group):
    assert "Type a note" in group.press("handouts/upload/")
    answer = group.press("handouts/upload/", text="A long letter", file=SimpleUploadedFile("a.png", b"%PDF"))
    assert ("This is a PDF" in answer, "A long letter" in answer, group.campaign.handouts.count()) == (True, True, 0)


def test_its_picture_lasts_as_long_as_it_does(group, monkeypatch):
    monkeypatch.setattr(store, "SETTLED_SECONDS", -60)
    kept, gone = (hand_out(group, file=SimpleUploadedFile("a.png", picture())) for _each in range(2))
    group.press(f"handouts/{gone.uid}/", do="delete")
    assert store.settled_files() == {kept.picture}


def test_a_line_break_counts_as_one_character(group):
    group.press("handouts/upload/", text="a\r\n" * (HANDOUT_LENGTH // 2))
    assert len(group.campaign.handouts.get().text) == HANDOUT_LENGTH - 1
