package cluster

import (
	"fmt"
	"io/fs"
	"reflect"
	"unsafe"

	"github.com/colinmarc/hdfs/v2"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"splittool/internal/store/backend"
)

// The HDFS library logs in and reads blocks well, but its public calls give no block locations,
// drop the name node's messages and refuse 256-bit keys. This file reaches the few private fields
// that we need, and one method. If a new version changes one, this package's tests fail.

// privateField returns a field of the struct that owner points to.
func privateField(owner any, name string) reflect.Value {
	field := reflect.ValueOf(owner).Elem().FieldByName(name)
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

// arguments are the fields of a request, by their names in ClientNamenodeProtocol.proto.
type arguments map[protoreflect.Name]any

// call makes one call of ClientProtocol, named as its messages are: "GetListing".
// It returns the first field of the response, or nil if the name node left that out.
func call(client *hdfs.Client, name string, args arguments) (proto.Message, error) {
	request := newMessage("hadoop.hdfs." + name + "RequestProto")
	response := newMessage("hadoop.hdfs." + name + "ResponseProto")
	for field, value := range args {
		request.Set(request.Descriptor().Fields().ByName(field), protoreflect.ValueOf(value))
	}
	connection := privateField(client, "namenode").Interface().(interface {
		Execute(method string, request, response proto.Message) error
	})
	method := "g" + name[1:] // they all start with "Get"
	if err := connection.Execute(method, request.Interface(), response.Interface()); err != nil {
		return nil, err
	}
	result := response.Descriptor().Fields().ByNumber(1)
	if !response.Has(result) {
		return nil, nil
	}
	return response.Get(result).Message().Interface(), nil
}

func newMessage(name string) protoreflect.Message {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(name))
	if err != nil {
		panic(err)
	}
	return kind.New()
}

// openStored opens a file's bytes as the data nodes store them, so an encrypted file stays
// encrypted. Unlike the library's Open, it asks the name node nothing: blocks are its LocatedBlockProtos.
func openStored(client *hdfs.Client, name string, info fs.FileInfo, blocks any) *hdfs.FileReader {
	reader := new(hdfs.FileReader)
	for field, value := range map[string]any{"client": client, "name": name, "info": info, "blocks": blocks} {
		privateField(reader, field).Set(reflect.ValueOf(value))
	}
	return reader
}

// visibleLength asks the data nodes of a LocatedBlockProto how much of it can be read. The library
// calls this itself only for a block that the name node lists, which an empty first block is not.
//
//go:linkname visibleLength github.com/colinmarc/hdfs/v2.(*Client).datanodeReplicaVisibleLength
func visibleLength(client *hdfs.Client, block unsafe.Pointer) (int64, error)

// catchPanic, when deferred, turns a panic into an error. The HDFS and Kerberos libraries panic on
// some input that they do not expect.
func catchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = &backend.Failure{
			Cause:  fmt.Sprintf("the HDFS or Kerberos library failed on what it was given (%v)", cause),
			Remedy: copyInstead,
		}
	}
}
