"""The names that kernels have, with no browser to help."""

import os

from live_server import LiveServer, wait_for


def test_a_kernel_has_its_sessions_present_name_and_leaves_no_note(tmp_path):
    with LiveServer(tmp_path) as server:

        def start(path):
            model = {"path": path, "name": "first.ipynb", "type": "notebook"}
            return server.request("POST", "api/sessions", json=model).json()

        def name_of(session):
            holdings = [each for each in server.status().json()["holdings"] if each["kernel"]]
            names = {each["kernel"]["id"]: each["name"] for each in holdings}
            return names.get(session["kernel"]["id"])

        one = start("a/first.ipynb")
        server.request("PATCH", f"api/sessions/{one['id']}", json={"path": "a/new.ipynb"})
        wait_for(lambda: name_of(one) == "new.ipynb")
        other = start("b/new.ipynb")
        wait_for(lambda: (name_of(one), name_of(other)) == ("a/new.ipynb", "b/new.ipynb"))

        folder = server.runtime_dir / f"linalg-bridge-{os.geteuid()}"
        ended, running = (folder / f"{each['kernel']['id']}.mode" for each in (other, one))
        for note in (ended, running):
            note.write_text('"cpu"')
        server.request("DELETE", f"api/kernels/{other['kernel']['id']}")
        wait_for(lambda: name_of(one) == "new.ipynb")
        assert (ended.exists(), running.exists()) == (False, True)
    assert [*folder.glob("*.sessions"), *folder.glob("*.mode")] == []
