package plan

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxPriceListMiB is about ten times the size of LiteLLM's list.
const maxPriceListMiB = 64

// loadPriceList reads a file in the form of LiteLLM's model_prices_and_context_window.json.
func loadPriceList(name string) (map[string]Price, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("--prices: %w", err)
	}
	defer file.Close()
	prices, err := readPriceList(file)
	if err != nil {
		return nil, fmt.Errorf("--prices: %s: %w", name, err)
	}
	return prices, nil
}

func readPriceList(r io.Reader) (map[string]Price, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxPriceListMiB<<20+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxPriceListMiB<<20 {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxPriceListMiB)
	}
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	prices := map[string]Price{}
	for model, entry := range gjson.ParseBytes(text).ForEach {
		// The list also has models that are not paid for by the token.
		if price := listedPrice(entry, ""); price != nil {
			price.Long = listedLongPrice(entry)
			prices[strings.ToLower(model.Str)] = *price
		}
	}
	if len(prices) == 0 {
		return nil, fmt.Errorf("no model in it has an %s and an %s, as in LiteLLM's list", inputKey, outputKey)
	}
	addShortNames(prices)
	return prices, nil
}

// The keys of an entry. Their values are in dollars for one token.
const (
	inputKey  = "input_cost_per_token"
	outputKey = "output_cost_per_token"
	cachedKey = "cache_read_input_token_cost"
	writeKey  = "cache_creation_input_token_cost"
)

// listedPrice reads the keys that end in suffix. It returns nil unless the entry
// prices both input and output.
func listedPrice(entry gjson.Result, suffix string) *Price {
	perMillion := func(key string) *float64 {
		value := entry.Get(key + suffix)
		// Multiplying by a million would leave a rounding error in the manifest.
		amount, err := strconv.ParseFloat(strconv.FormatFloat(value.Num, 'f', -1, 64)+"e6", 64)
		if value.Type != gjson.Number || err != nil || !isPrice(amount) {
			return nil
		}
		return &amount
	}
	input, output := perMillion(inputKey), perMillion(outputKey)
	if input == nil || output == nil {
		return nil
	}
	price := &Price{Input: *input, Output: *output, Cached: *input, Write: perMillion(writeKey)}
	if cached := perMillion(cachedKey); cached != nil {
		price.Cached = *cached
	}
	return price
}

var longInputKey = regexp.MustCompile(`^` + inputKey + `(_above_(\d{1,5})k_tokens)$`)

// listedLongPrice reads keys such as input_cost_per_token_above_200k_tokens.
func listedLongPrice(entry gjson.Result) *LongPrice {
	for key := range entry.ForEach {
		parts := longInputKey.FindStringSubmatch(key.Str)
		if parts == nil {
			continue
		}
		thousands, _ := strconv.Atoi(parts[2]) // the pattern allows only digits
		if price := listedPrice(entry, parts[1]); price != nil {
			return &LongPrice{Above: thousands * 1000, Price: *price}
		}
	}
	return nil
}

// addShortNames lets "groq/llama-3" be found as "llama-3", which is how a request
// names it. If providers differ on its price, the short name stays unknown.
func addShortNames(prices map[string]Price) {
	candidates := map[string][]Price{}
	for name, price := range prices {
		if _, short, hasProvider := strings.Cut(name, "/"); hasProvider {
			candidates[short] = append(candidates[short], price)
		}
	}
	for short, offers := range candidates {
		_, taken := prices[short]
		differs := func(offer Price) bool { return !reflect.DeepEqual(offer, offers[0]) }
		if !taken && !slices.ContainsFunc(offers, differs) {
			prices[short] = offers[0]
		}
	}
}
