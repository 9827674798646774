package list_test

import (
	"testing"

	"pepsi/internal/testenv/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }
