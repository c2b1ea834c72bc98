package parquet

import "github.com/parquet-go/parquet-go/encoding/thrift"

// These are the parts of parquet.thrift that rows depend on. The rest, such as statistics, is skipped unread.

type footer struct {
	Schema []element  `thrift:"2,required"`
	Groups []rowGroup `thrift:"4,required"`
	Notes  []keyValue `thrift:"5,optional"`
}

type keyValue struct {
	Key   string `thrift:"1,optional"`
	Value string `thrift:"2,optional"`
}

type element struct {
	Type       thrift.Null[int32] `thrift:"1,optional"`
	Length     int32              `thrift:"2,optional"`
	Repetition int32              `thrift:"3,optional"`
	Name       string             `thrift:"4,required"`
	Children   int32              `thrift:"5,optional"`
	Converted  thrift.Null[int32] `thrift:"6,optional"`
	Scale      int32              `thrift:"7,optional"`
	Precision  int32              `thrift:"8,optional"`
	Logical    logicalType        `thrift:"10,optional"`
}

type mark = thrift.Null[struct{}]

type logicalType struct {
	String    mark                     `thrift:"1,optional"`
	Map       mark                     `thrift:"2,optional"`
	List      mark                     `thrift:"3,optional"`
	Enum      mark                     `thrift:"4,optional"`
	Decimal   thrift.Null[decimalType] `thrift:"5,optional"`
	Date      mark                     `thrift:"6,optional"`
	Time      thrift.Null[timeType]    `thrift:"7,optional"`
	Timestamp thrift.Null[timeType]    `thrift:"8,optional"`
	Integer   thrift.Null[intType]     `thrift:"10,optional"`
	JSON      mark                     `thrift:"12,optional"`
	UUID      mark                     `thrift:"14,optional"`
	Float16   mark                     `thrift:"15,optional"`
}

type decimalType struct {
	Scale     int32 `thrift:"1,required"`
	Precision int32 `thrift:"2,required"`
}

type timeType struct {
	IsUTC bool     `thrift:"1,required"`
	Unit  timeUnit `thrift:"2,required"`
}

type timeUnit struct {
	Millis mark `thrift:"1,optional"`
	Micros mark `thrift:"2,optional"`
	Nanos  mark `thrift:"3,optional"`
}

type intType struct {
	Bits     int8 `thrift:"1,required"`
	IsSigned bool `thrift:"2,required"`
}

type rowGroup struct {
	Chunks []chunk            `thrift:"1,required"`
	Rows   int64              `thrift:"3,required"`
	Offset int64              `thrift:"5,optional"`
	Size   thrift.Null[int64] `thrift:"6,optional"`
}

type chunk struct {
	Path   string                 `thrift:"1,optional"`
	Meta   thrift.Null[chunkMeta] `thrift:"3,optional"`
	Crypto mark                   `thrift:"8,optional"`
}

type chunkMeta struct {
	Codec      int32              `thrift:"4,required"`
	Values     int64              `thrift:"5,required"`
	Size       int64              `thrift:"7,required"`
	Data       int64              `thrift:"9,required"`
	Dictionary thrift.Null[int64] `thrift:"11,optional"`
}

type pageHeader struct {
	Type       int32               `thrift:"1,required"`
	Size       int32               `thrift:"2,required"`
	Stored     int32               `thrift:"3,required"`
	CRC        thrift.Null[int32]  `thrift:"4,optional"`
	V1         thrift.Null[pageV1] `thrift:"5,optional"`
	Dictionary dictionaryPage      `thrift:"7,optional"`
	V2         thrift.Null[pageV2] `thrift:"8,optional"`
}

type dictionaryPage struct {
	Values int32 `thrift:"1,required"`
}

type pageV1 struct {
	Values      int32 `thrift:"1,required"`
	Encoding    int32 `thrift:"2,required"`
	DefEncoding int32 `thrift:"3,required"`
	RepEncoding int32 `thrift:"4,required"`
}

type pageV2 struct {
	Values       int32             `thrift:"1,required"`
	Encoding     int32             `thrift:"4,required"`
	DefLength    int32             `thrift:"5,required"`
	RepLength    int32             `thrift:"6,required"`
	IsCompressed thrift.Null[bool] `thrift:"7,optional"`
}

// Physical types.
const (
	typeBoolean = iota
	typeInt32
	typeInt64
	typeInt96
	typeFloat
	typeDouble
	typeBytes
	typeFixed
)

// Repetitions.
const (
	optional = 1
	repeated = 2
)
