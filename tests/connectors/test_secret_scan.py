import pytest

from yat.connectors.secret_scan import first_secret

# Each is put together here, so that no scanner takes this file for a leak.
NOISE = "u7Kq2Xr9Lm4Tz8Wc1Vb6Ny3Hd5Jf0Gs7Pa2E"


@pytest.mark.parametrize(
    "line",
    [
        f"ghp_{NOISE}",
        f"export KEY=sk-ant-api03-{NOISE}",
        "AKIA" + "Q3X7ZK2M9WB4TR6N",
        "-----BEGIN RSA " + "PRIVATE KEY-----",
        "postgres://shop:" + "k9Tz81xq@db.example.com/shop",
        "- **password**: `" + "k9Tz81xqW`",
        f"Authorization: Bearer {NOISE}",
        "x" * 1990 + f" ghp_{NOISE}",
    ],
)
def test_a_secret_is_found_by_its_line(line):
    assert first_secret(f"Intro\n{line}\nOutro")[1] == len("Intro\n")


@pytest.mark.parametrize(
    "line",
    [
        "password: the one that you chose",
        "api_key = ${API_KEY}",
        "postgres://user:password@localhost/db",
        "The key of a dictionary is hashed.",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 at 93.184.216.34",
    ],
)
def test_prose_and_placeholders_are_no_secret(line):
    assert first_secret(line) is None
