// Package tfidf measures how alike tools read.
//
// A tool's terms come from its name, its description and its parameters'
// names. A term weighs count × (ln((1+n)/(1+df)) + 1), where df of the n tools
// have it. Vectors are sparse, so memory is linear in the text.
package tfidf

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/tidwall/gjson"
	"gonum.org/v1/gonum/floats"

	"github.com/tooltape/tooltape/catalog"
)

// A Vector holds the weights of some terms, in the order of their ids.
type Vector struct {
	ids     []int
	weights []float64
}

// A Space is the term weights of one set of tools.
type Space struct {
	// Tools has a vector for each tool: of length 1, or empty if it has no terms.
	Tools []Vector

	ids map[string]int
	idf []float64
}

// Fit weighs the terms of tools.
func Fit(tools []catalog.Tool) *Space {
	s := &Space{ids: map[string]int{}}
	for _, tool := range tools {
		terms := append(Terms(tool.Name), Terms(tool.Description)...)
		for name := range gjson.GetBytes(tool.Parameters, "properties").ForEach {
			terms = append(terms, Terms(name.Str)...)
		}
		for _, term := range terms {
			if _, known := s.ids[term]; !known {
				s.ids[term], s.idf = len(s.idf), append(s.idf, 0)
			}
		}
		counts := s.count(terms)
		for _, id := range counts.ids {
			s.idf[id]++
		}
		s.Tools = append(s.Tools, counts)
	}
	for id, df := range s.idf {
		s.idf[id] = math.Log(float64(1+len(tools))/(1+df)) + 1
	}
	for _, counts := range s.Tools {
		s.weigh(counts)
	}
	return s
}

// Vector places other text, such as a query, among the tools. Terms that no
// tool has are left out.
func (s *Space) Vector(text string) Vector {
	v := s.count(Terms(text))
	s.weigh(v)
	return v
}

func (s *Space) count(terms []string) Vector {
	counts := map[int]float64{}
	for _, term := range terms {
		if id, known := s.ids[term]; known {
			counts[id]++
		}
	}
	return vectorOf(counts)
}

func (s *Space) weigh(counts Vector) {
	for i, id := range counts.ids {
		counts.weights[i] *= s.idf[id]
	}
	floats.Scale(1/floats.Norm(counts.weights, 2), counts.weights)
}

func vectorOf(weights map[int]float64) Vector {
	v := Vector{slices.Sorted(maps.Keys(weights)), make([]float64, len(weights))}
	for i, id := range v.ids {
		v.weights[i] = weights[id]
	}
	return v
}

// Sum adds vectors. The [Dot] of a vector with a sum is the sum of its cosines
// with the parts, which gives a mean over a group without visiting each member.
func Sum(vectors []Vector) Vector {
	sum := map[int]float64{}
	for _, v := range vectors {
		for i, id := range v.ids {
			sum[id] += v.weights[i]
		}
	}
	return vectorOf(sum)
}

// Dot returns the dot product, which for two vectors from a [Space] is their cosine.
func Dot(a, b Vector) float64 {
	if len(a.ids) > len(b.ids) {
		a, b = b, a
	}
	dot := 0.0
	for i, id := range a.ids {
		if j, found := slices.BinarySearch(b.ids, id); found {
			dot += a.weights[i] * b.weights[j]
		}
	}
	return dot
}

// A Pair is two indexes, A before B, and the cosine of their vectors.
type Pair struct {
	A, B   int
	Cosine float64
}

// Pairs yields every pair of vectors. It multiplies only weights of terms that
// a pair shares, and holds one row of the matrix at a time.
func Pairs(vectors []Vector) iter.Seq[Pair] {
	type posting struct {
		vector int
		weight float64
	}
	return func(yield func(Pair) bool) {
		earlier := map[int][]posting{}
		row := make([]float64, len(vectors))
		for b, v := range vectors {
			clear(row[:b])
			for i, id := range v.ids {
				postings := earlier[id]
				for _, p := range postings {
					row[p.vector] += p.weight * v.weights[i]
				}
				earlier[id] = append(postings, posting{b, v.weights[i]})
			}
			for a, cosine := range row[:b] {
				if !yield(Pair{a, b, cosine}) {
					return
				}
			}
		}
	}
}
