package runtime_test

import (
	"testing"

	"github.com/subpy/subpy/interp"
)

func TestTimeZonesNeedNoMounts(t *testing.T) {
	in := newInterpreter(t, newRuntime(t), interp.Config{Env: []string{"TZ=Asia/Kolkata"}})
	if err := in.Exec(t.Context(), `
import datetime, os, time, zoneinfo
summer = datetime.datetime(2024, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
assert summer.isoformat() == "2024-07-01T00:00:00+02:00", summer
assert "America/Argentina/Ushuaia" in zoneinfo.available_timezones()
assert time.localtime(1_700_000_000).tm_gmtoff == 19800
assert os.listdir("/") == ["subpy"]

os.environ["TZ"] = "/usr/share/zoneinfo/Asia/Kolkata"  # not one of this interpreter's files
time.tzset()
assert time.localtime(1_700_000_000).tm_gmtoff == 0
`); err != nil {
		t.Error(err)
	}
}
