"""What a stranger gets from a Prefect server that a test has had yat start."""

import httpx


def assert_closed(api):
    with httpx.Client(timeout=60, trust_env=False, headers={"origin": "https://a-page.example"}) as stranger:
        assert stranger.post(f"{api}/flow_runs/filter").status_code == 401
        assert stranger.post(f"{api}/flows/", json={"name": "theirs"}).status_code == 401
        assert stranger.get(f"{api}/admin/settings", auth=("yat", "")).status_code == 401
        asked = stranger.options(f"{api}/flows/", headers={"access-control-request-method": "POST"})
        for answer in (asked, stranger.get(f"{api}/health")):
            assert "access-control-allow-origin" not in answer.headers
