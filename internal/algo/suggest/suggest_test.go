package suggest

import "testing"

func TestClosestPrefersTheSmallestChange(t *testing.T) {
	candidates := []string{"color", "colon", "width", "Height"}
	for name, want := range map[string]string{"colour": "color", "height": "Height", "widht": "width", "depth_limit": "", "x": ""} {
		if got := Closest(name, candidates); got != want {
			t.Errorf("Closest(%q) = %q, want %q", name, got, want)
		}
	}
}
