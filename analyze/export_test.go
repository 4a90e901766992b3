package analyze

var CompareWithPrices = compareWithPrices
