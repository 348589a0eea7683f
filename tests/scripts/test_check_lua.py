import pytest

from scripts.check_lua import findings_in

pytestmark = pytest.mark.install


def test_a_finding_names_its_file_and_a_shared_name_must_be_used_somewhere(tmp_path):
    sources = {
        "shared": "local used = tonumber\nlocal spare = tostring\n",
        "first": "return used(ARGV[1])\n",
        "second": "local key = KEYS[1]\nreturn redis.call('GET', key, misspelt)\n",
    }
    shared, first, second = files = [tmp_path / name for name in sources]
    for file in files:
        file.write_text(sources[file.name])
    assert [each[:3] for each in findings_in([(shared, first), (shared, second)])] == [
        (second, 2, "undefined_variable"),
        (shared, 2, "unused_variable"),
    ]
