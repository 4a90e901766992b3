package plan

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/wire"
)

const priceList = `{
  "sample_spec": {"input_cost_per_token": "a number"},
  "big": {"input_cost_per_token": 3e-06, "output_cost_per_token": 1.5e-05, "cache_read_input_token_cost": 3e-07,
    "cache_creation_input_token_cost": 4e-06,
    "input_cost_per_token_above_2000k_tokens": 6e-06, "output_cost_per_token_above_2000k_tokens": 3e-05},
  "fast/Small": {"input_cost_per_token": 1e-06, "output_cost_per_token": 0},
  "a/shared": {"input_cost_per_token": 1e-06, "output_cost_per_token": 0},
  "b/shared": {"input_cost_per_token": 2e-06, "output_cost_per_token": 0}
}`

func TestCost(t *testing.T) {
	const million = 1_000_000
	list := filepath.Join(t.TempDir(), "prices.json")
	if err := os.WriteFile(list, []byte("\uFEFF"+strings.ReplaceAll(priceList, "\n", "\r\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	input, written := wire.Usage{Prompt: million}, wire.Usage{Prompt: million, Written: million}
	const unknown = -1
	for _, c := range []struct {
		flags, model string
		usage        wire.Usage
		want         float64
	}{
		{"2,8", "m", wire.Usage{Prompt: 2 * million, Cached: million, Completion: million}, 12},
		{"2,8", "m", written, 2.5},
		{"2,8,1,3", "m", written, 3},
		{"2,8,1,0", "m", written, 0},
		{"2,8", "m", wire.Usage{Prompt: million, Written: million, WrittenForAnHour: million}, 4},
		{"2,8", "m", wire.Usage{Prompt: million, Cost: new(0.5)}, 0.5},
		{"M=5,0 2,8", "m", input, 5},
		{"m=5,0 2,8", "m-mini", input, 2},
		{"m=5,0", "m-mini", input, unknown},
		{"m=5,0", "gateway/m-2026-01-02", input, 5},
		{"", "big", written, 4},
		{"", "big", wire.Usage{Prompt: 3 * million}, 18},
		{"big=1,1", "big", input, 1},
		{"", "small", input, 1},
		{"", "shared", input, unknown},
		{"", "b/shared", input, 2},
	} {
		prices, err := ReadPrices(strings.Fields(c.flags), list)
		if err != nil {
			t.Fatal(err)
		}
		got, known := prices.Cost(c.model, "", c.usage)
		if !known {
			got = unknown
		}
		if math.Abs(got-c.want) > 1e-9 {
			t.Errorf("with %q, %+v of %s costs %v, want %v", c.flags, c.usage, c.model, got, c.want)
		}
	}
}

func TestBadPrices(t *testing.T) {
	for _, value := range []string{"", "1", "1,2,3,4,5", "=1,2", "m=", "1,-2", "NaN,1", "1,Inf", "$1,$2"} {
		if _, err := ReadPrices([]string{value}, ""); err == nil {
			t.Errorf("--price %q was accepted", value)
		}
	}
	for text, want := range map[string]string{"": "not JSON", "<html>": "not JSON", "[1]": "no model in it", "{}": "no model in it"} {
		if _, err := readPriceList(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the list %q gave %v", text, err)
		}
	}
}

func FuzzPrices(f *testing.F) {
	f.Add("m=1,2,3,4", priceList)
	f.Fuzz(func(t *testing.T, value, list string) {
		prices, _ := ReadPrices([]string{value}, "")
		prices.listed, _ = readPriceList(strings.NewReader(list))
		for _, model := range []string{"m", "big"} {
			if cost, _ := prices.Cost(model, "", wire.Usage{Prompt: 9, Written: 3}); cost < 0 || math.IsNaN(cost) || math.IsInf(cost, 0) {
				t.Errorf("%s costs %v", model, cost)
			}
		}
	})
}
