import json
import subprocess
import time

import pytest
from PIL import Image

from mads_core.google.editor import read_editor
from mads_core.google.kinds import PICTURE_SIZES, Kind
from mads_core.offline import OfflineModel
from mads_core.run import read_account
from tests.support.accounts import as_read
from tests.support.command import MADS, OFFLINE, mads, only_run
from tests.support.image_vendors import FakeImageVendor
from tests.support.inputs import as_csv, picture, write_business
from tests.support.pictures import BODY, box_of, opened, photo_files
from tests.support.sites import Site
from tests.support.vendors import KEY, Fault

ALL_FORMATS = [kind.value for kind in Kind if kind.traits.content and not kind.traits.needs_feed]


def write_shop(folder, formats=ALL_FORMATS, photos=("",)):
    teas = ("Sencha", "Assam Gold", "Dragon Well", "Earl Grey", "Jasmine Pearls")
    rows = [
        (tea, f"https://tea.example/{n}", "Tea", photo)
        for n, (tea, photo) in enumerate(zip(teas, photos, strict=False))
    ]
    (folder / "catalog.csv").write_text(as_csv(("name", "url", "category", "image"), *rows), encoding="utf-8")
    (folder / "logo.png").write_bytes(picture())
    write_business(
        folder,
        business={"conversion_tracking": True},
        budget={"daily": 200},
        catalog={"file": "catalog.csv"},
        brand={"logo": "logo.png"},
        app={"store": "google_play", "id": "example.tea"},
        campaigns={"formats": formats},
    )


def exported(run_dir):
    return {file: file.read_bytes() for file in (run_dir / "google-ads").rglob("*") if file.is_file()}


def checked_pictures(run_dir):
    """Each exported picture, after checking that it has the size of the ratio in its name."""
    pictures = {
        file.stem: opened(content) for file, content in exported(run_dir).items() if file.suffix == ".jpg"
    }
    for name, each in pictures.items():
        assert [each.size] == [size for ratio, size in PICTURE_SIZES.items() if ratio in name]
    assert pictures
    return pictures.values()


def test_a_logo_of_a_hundred_megapixels_gets_one_plain_error(tmp_path):
    write_shop(tmp_path)
    Image.new("1", (10_000, 10_000)).save(tmp_path / "logo.png")
    done = mads("generate", *OFFLINE, cwd=tmp_path)
    assert (done.returncode, done.stderr.startswith("error: brand.logo: the logo is 10000x")) == (2, True)


def test_all_four_formats_are_built_offline_and_exported_again_the_same(tmp_path):
    write_shop(tmp_path)
    done = mads("generate", *OFFLINE, "--image-provider", "solid", "--max-images", 4, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    run_dir = only_run(tmp_path)
    files, account = exported(run_dir), read_editor(run_dir / "google-ads/editor/account.csv").account
    assert checked_pictures(run_dir)
    assert account == as_read(read_account(run_dir))
    assert {campaign.kind for campaign in account.campaigns} == set(ALL_FORMATS)
    assert all(campaign.locations for campaign in account.campaigns)
    report = (run_dir / "report.md").read_text(encoding="utf-8").replace("\\", "")
    assert all(file.name in report for file in files if file.suffix == ".jpg")
    assert mads("check", run_dir, "--skip-url-check", cwd=tmp_path).returncode == 0
    assert mads("export", run_dir, "--skip-url-check", cwd=tmp_path).returncode == 0
    assert exported(run_dir) == files


def test_a_shop_gets_image_campaigns_from_its_own_photos(tmp_path):
    photos = {f"/{name}": content for name, content in list(photo_files().items())[:3]}
    with Site(photos) as site:
        write_shop(tmp_path, photos=[site.url(path) for path in photos])
        private = {"MADS_ALLOW_PRIVATE_HOSTS": "1"}
        done = mads("generate", *OFFLINE, "--image-provider", "photos", cwd=tmp_path, env=private)
    assert done.returncode == 0, done.stdout + done.stderr
    assert sorted(site.requests) == sorted(photos)
    assert all(box_of(each, BODY) for each in checked_pictures(only_run(tmp_path)))


@pytest.mark.parametrize(("provider", "advice"), [("auto", "--image-provider"), ("photos", "no photo")])
def test_a_required_format_that_cannot_have_pictures_is_refused_at_once(tmp_path, provider, advice):
    write_shop(tmp_path)
    done = mads("generate", *OFFLINE, "--image-provider", provider, cwd=tmp_path)
    assert (done.returncode, advice in done.stderr, (tmp_path / "out").exists()) == (2, True, False)


def test_a_run_killed_among_its_pictures_resumes_with_only_the_missing_ones(tmp_path, monkeypatch):
    write_shop(tmp_path, formats=["performance_max"])
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with FakeImageVendor(OfflineModel(), faults=[None, None, Fault.STALL]) as vendor:
        chat = ("--provider", "openai", "--model", "some-model", "--base-url", vendor.base_url("openai"))
        command = [*MADS, "generate", *chat, "--skip-url-check", "--parallel", "1", "--max-images", "5"]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
            while len(vendor.drawings) < 3 and process.poll() is None:
                time.sleep(0.02)
            process.kill()
        run_dir = only_run(tmp_path)
        done = mads("generate", "--resume", run_dir, "--skip-url-check", "--format", "json", cwd=tmp_path)
    events = [json.loads(line)["event"] for line in done.stdout.splitlines()]
    first_step = next(event["detail"] for event in events if event.get("name") == "images")
    assert first_step.startswith("drawing 3 pictures, reusing 2 pictures")
    assert (done.returncode, len(vendor.drawings), len(set(vendor.drawings))) == (0, 6, 5)
