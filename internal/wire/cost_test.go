package wire

import "testing"

func TestWritesAndReportedCosts(t *testing.T) {
	const none = -1
	for usage, want := range map[string]float64{
		`"cost":0.25`:                    0.25,
		`"cost":{"total_cost":0.5}`:      0.5,
		`"cost_in_usd_ticks":2500000000`: 0.25,
		`"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":1}`:  1.25,
		`"cost":0.25,"is_byok":false,"cost_details":{"upstream_inference_cost":1}`: 0.25,
		`"cost":null`:  none,
		`"cost":-1`:    none,
		`"cost":1e999`: none,
	} {
		body := `{"choices":[{"message":{"content":"Hi"}}],"usage":{"prompt_tokens":9,"prompt_tokens_details":{"cache_write_tokens":4},` + usage + `}}`
		got := DecodeTurn(Chat, 200, []byte(body)).Usage
		cost := float64(none)
		if got.Cost != nil {
			cost = *got.Cost
		}
		if cost != want || got.Written != 4 {
			t.Errorf("%s costs %v with %d written, want %v with 4", usage, cost, got.Written, want)
		}
	}
}
