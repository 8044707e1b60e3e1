import httpx
import pytest


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1"}, 200),
        ({"Host": "example.org"}, 403),
        ({"Host": "127.0.0.1.example.org"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_labs_own_page_is_answered(lab, headers, status):
    assert httpx.get(lab + "api/setup", headers=headers, trust_env=False).status_code == status


def test_a_request_cannot_name_a_file(lab, tmp_path):
    (tmp_path / "mine.csv").write_text("1,0\n2,1\n")
    asked = {"data": str(tmp_path / "mine.csv")}
    assert httpx.post(lab + "api/run", json=asked, trust_env=False).status_code == 400
