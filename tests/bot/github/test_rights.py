import pytest

from bot.github.reader import RepoReader
from bot.github.rights import missing_rights
from reproducers.model import BuildUnavailable, InfrastructureError
from tests.bot.deployment import REPO
from tests.fakes.github_routes import Answer

IREE = "iree-org/iree"


@pytest.mark.parametrize(
    ("state", "is_private", "words"),
    [
        ({}, False, []),
        ({"scopes": "gist, public_repo"}, False, []),
        ({"scopes": "repo"}, True, []),
        ({"scopes": "public_repo"}, True, ["scope `repo`"]),
        ({"scopes": "", "has_push_access": False}, False, ["scope `public_repo`", "write access"]),
        ({"repos": {}}, False, ["cannot be read"]),
    ],
)
def test_a_tokens_missing_rights_are_named(github, settings, state, is_private, words):
    github.repo(REPO).private = is_private
    vars(github).update(state)
    missing = missing_rights(settings, REPO, will_post=True)
    assert all(word in sentence for word, sentence in zip(words, missing, strict=True))
    assert not github.writes


def test_an_apps_missing_rights_are_named(github, app_settings):
    github.repo(IREE)
    assert missing_rights(app_settings, IREE, will_post=True) == []
    github.app_permissions = {"issues": "read"}
    assert missing_rights(app_settings, REPO, will_post=False) == []
    comments, artifacts = missing_rights(app_settings, IREE, will_post=True)
    assert "`issues: write`" in comments and "`actions: read`" in artifacts
    github.install_app(None)
    assert "Install the App" in missing_rights(app_settings, REPO, will_post=True)[0]


def test_an_app_reads_ci_packages_through_the_installation_that_it_has(github, app_settings):
    def refuse(call):
        if "/actions/" in call.path:
            assert github.tokens[call.credential] == github.app_login
            raise Answer(403, "Resource not accessible by integration")

    github.repo(IREE)
    github.before, reader = refuse, RepoReader(app_settings, IREE)
    with pytest.raises(InfrastructureError, match="actions: read"):
        reader.get("actions/runs", dict)
    with pytest.raises(BuildUnavailable, match="403"):
        reader.download("actions/artifacts/1/zip")
    assert github.requests[0] == ("GET", f"/repos/{REPO}/installation")
