package tfidf

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tooltape/tooltape/catalog"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"getHTTPResponse listURLs s3Bucket": "get http response list urls s3 bucket",
		"read_text-file.v2, NOW!":           "read text file v2 now",
		"Größe GRÖSSE cafe\u0301 ＡＰＩ":       "grösse grösse café api",
		"получитьПогоду मौसम":               "получить погоду मौसम",
		"查询天气API，雨":                         "查询 询天 天气 api 雨",
		"ユーザー":                              "ユー ーザ ザー",
		"น้ำมัน":                            "น้ํา ามั มัน",
	} {
		if got := strings.Join(Terms(text), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
	if got := strings.Join(Words("GitHub's 天气"), " "); got != "github s 天 气" {
		t.Errorf("Words gave %q", got)
	}
}

func TestWeights(t *testing.T) {
	s := Fit([]catalog.Tool{
		{Name: "get_rain", Description: "Rain.", Parameters: []byte(`{"properties":{"city":{"description":"unused"}}}`)},
		{Name: "getCity"},
		{Name: "get"},
		{Name: "__"},
	})
	get, city, rain := math.Log(5./4)+1, math.Log(5./3)+1, math.Log(5./2)+1
	first := math.Sqrt(get*get + city*city + 4*rain*rain)
	for _, c := range [][2]float64{
		{Dot(s.Tools[0], s.Tools[1]), math.Hypot(get, city) / first},
		{Dot(s.Vector("Any RAIN?"), s.Tools[0]), 2 * rain / first},
		{Dot(s.Tools[3], s.Tools[3]), 0},
		{Dot(s.Tools[2], Sum(s.Tools)), 1 + get/first + get/math.Hypot(get, city)},
	} {
		if !(math.Abs(c[0]-c[1]) < 1e-12) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
	pairs := slices.Collect(Pairs(s.Tools))
	for _, p := range pairs {
		if len(pairs) != 6 || math.Abs(p.Cosine-Dot(s.Tools[p.A], s.Tools[p.B])) > 1e-12 {
			t.Errorf("%+v of %d pairs disagrees with Dot", p, len(pairs))
		}
	}
}

func FuzzTerms(f *testing.F) {
	f.Add("getURLs 天气 \u0301น้ำ")
	f.Fuzz(func(t *testing.T, text string) {
		if slices.Contains(Terms(text), "") || slices.Contains(Words(text), "") {
			t.Errorf("%q has an empty word", text)
		}
	})
}
