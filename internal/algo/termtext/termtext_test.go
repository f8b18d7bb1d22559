package termtext

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
)

func TestEscapeKeepsOnlyWhatIsVisible(t *testing.T) {
	got := Escape("é \"日本\" \\ \x1b[2J\r\n\x7f\u009b\u202e\xff")
	if want := `é "日本" \ \x1b[2J\r\n\x7f\u009b\u202e\xff`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEscapedJSONMeansTheSame(t *testing.T) {
	const text = "é\n\\\x7f\u009b\u202e\U000e0001"
	data, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	escaped, back := EscapeJSON(string(data)), ""
	if err := json.Unmarshal([]byte(escaped), &back); err != nil || back != text || Escape(escaped) != escaped {
		t.Errorf("%q reads as %q, %v", escaped, back, err)
	}
}

func TestShellSplitsACommandIntoItsWords(t *testing.T) {
	words := []string{"a/b.json", "", "a b", "it's", `$HOME "*" \n !`, "~", "a;b", "é", "\x1b1\n'\u009b\xff"}
	line := Command(words...)
	if Escape(line) != line || !strings.HasPrefix(line, "a/b.json '' 'a b' ") {
		t.Errorf("the line is %q", line)
	}
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip(err)
	}
	out, err := exec.CommandContext(t.Context(), bash, "-c", "printf '%s|' "+line).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("bash read %q, %v, want %q", out, err, want)
	}
}
