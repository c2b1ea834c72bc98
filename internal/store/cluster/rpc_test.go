package cluster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"splittool/internal/hadoop"
)

// readMessages reads a packet of Hadoop's RPC, and returns the messages in it.
func readMessages(c net.Conn) (messages [][]byte) {
	var size uint32
	if binary.Read(c, binary.BigEndian, &size) != nil {
		return nil
	}
	packet := make([]byte, size)
	if _, err := io.ReadFull(c, packet); err != nil {
		return nil
	}
	for len(packet) > 0 {
		message, n := protowire.ConsumeBytes(packet)
		messages, packet = append(messages, message), packet[n:]
	}
	return messages
}

func field(t *testing.T, kind string, encoded []byte, name protoreflect.Name) protoreflect.Value {
	message := newMessage(kind)
	if err := proto.Unmarshal(encoded, message.Interface()); err != nil {
		t.Error(err)
	}
	return message.Get(message.Descriptor().Fields().ByName(name))
}

// encode turns a message in protobuf's text format into bytes that start with their length.
func encode(t *testing.T, kind, text string) []byte {
	message := newMessage(kind).Interface()
	err := prototext.Unmarshal([]byte(text), message)
	encoded, _ := proto.Marshal(message)
	if err != nil {
		t.Errorf("%s: %v", kind, err)
	}
	return protowire.AppendBytes(nil, encoded)
}

func respond(t *testing.T, c net.Conn, header string, body []byte) {
	packet := append(encode(t, "hadoop.common.RpcResponseHeaderProto", header), body...)
	_, _ = c.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(packet))), packet...))
}

func readGreeting(c net.Conn) {
	_, _ = io.ReadFull(c, make([]byte, len("hrpc")+3))
	readMessages(c)
}

func rpcNameNode(t *testing.T, reply func(method string, request []byte) string) *FS {
	return mount(t.Context(), t, "hdfs://"+rpcServer(t, reply), nil, patient)
}

// rpcServer answers each call with the text that reply returns: a response, or the fields of an
// exception.
func rpcServer(t *testing.T, reply func(method string, request []byte) string) (address string) {
	return listen(t, func(c net.Conn) {
		readGreeting(c)
		for call := readMessages(c); call != nil; call = readMessages(c) {
			id := field(t, "hadoop.common.RpcRequestHeaderProto", call[0], "callId").Int()
			method := field(t, "hadoop.common.RequestHeaderProto", call[1], "methodName").String()
			var text string
			switch method {
			case "renewLease":
			case "getServerDefaults":
				text = "serverDefaults {blockSize:1 bytesPerChecksum:1 writePacketSize:1 replication:1 fileBufferSize:1}"
			default:
				text = reply(method, call[2])
			}
			if strings.HasPrefix(text, "exceptionClassName") {
				respond(t, c, fmt.Sprintf("callId:%d status:ERROR %s", id, text), nil)
				continue
			}
			kind := "hadoop.hdfs." + strings.ToUpper(method[:1]) + method[1:] + "ResponseProto"
			respond(t, c, fmt.Sprintf("callId:%d status:SUCCESS", id), encode(t, kind, text))
		}
	})
}

func statusText(name, more string) string {
	return fmt.Sprintf(`{fileType:IS_FILE path:%q length:%d permission{perm:420} owner:"etl" group:"etl"
		modification_time:1798216325703 access_time:0 blocksize:10000 %s}`, name, len(content), more)
}

// twoBlocks is where content lies, in every test of locations.
var twoBlocks = []hadoop.Block{
	{
		Offset: 0, Length: 10000, Hosts: []string{"dn01", "dn02"},
		Addresses: []string{"127.0.0.1", "127.0.0.1"}, Racks: []string{"/dc/rack1", "/dc/rack2"},
	},
	{Offset: 10000, Length: 6000, Hosts: []string{"dn03"}, Addresses: []string{"127.0.0.1"}, Racks: []string{"/dc/rack2"}},
}

// locationsText describes twoBlocks, with all data nodes on one port of loopback.
func locationsText(port string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "locations {fileLength:%d underConstruction:false isLastBlockComplete:true", len(content))
	for _, block := range twoBlocks {
		fmt.Fprintf(&text, ` blocks {b{poolId:"p" blockId:%d generationStamp:1 numBytes:%d} offset:%[1]d corrupt:false
			blockToken{identifier:"" password:"" kind:"" service:""}`, block.Offset, block.Length)
		for i, host := range block.Hosts {
			fmt.Fprintf(&text, ` locs {location:%q
				id{ipAddr:"127.0.0.1" hostName:%q datanodeUuid:"" xferPort:%s infoPort:0 ipcPort:0}}`,
				block.Racks[i], host, port)
		}
		text.WriteString("}")
	}
	return text.String() + "}"
}

func located(path string) hadoop.FileStatus {
	return hadoop.FileStatus{
		Path: path, Size: int64(len(content)), BlockSize: 10000, Modified: time.UnixMilli(1798216325703), Blocks: twoBlocks,
	}
}

func wantLocated(t *testing.T, fsys *FS) {
	t.Helper()
	got, err := fsys.Locate("/data/a")
	if diff := cmp.Diff(located(fsys.root+"/data/a"), got); diff != "" || err != nil {
		t.Errorf("Locate: %v\n%s", err, diff)
	}
}

func wantListLocated(t *testing.T, fsys *FS) {
	t.Helper()
	got, err := fsys.ListLocated("/data")
	want := []hadoop.FileStatus{located(fsys.root + "/data/a"), located(fsys.root + "/data/b")}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("ListLocated: %v\n%s", err, diff)
	}
}

func rpcFile(t *testing.T, dataNodePort string) *FS {
	return rpcNameNode(t, func(method string, _ []byte) string {
		if method == "getFileInfo" {
			return "fs " + statusText("", "")
		}
		return locationsText(dataNodePort)
	})
}

func TestRPCLocate(t *testing.T) { wantLocated(t, rpcFile(t, "0")) }

func TestRPCListingGivesBlocksWithNoOtherCall(t *testing.T) {
	fsys := rpcNameNode(t, func(method string, request []byte) string {
		const kind = "hadoop.hdfs.GetListingRequestProto"
		if method != "getListing" || !field(t, kind, request, "needLocation").Bool() {
			return `exceptionClassName:"Unexpected" errorMsg:"` + method + `"`
		}
		if len(field(t, kind, request, "startAfter").Bytes()) == 0 {
			return "dirList {remainingEntries:1 partialListing " + statusText("a", locationsText("0")) + "}"
		}
		return "dirList {remainingEntries:0 partialListing " + statusText("b", locationsText("0")) + "}"
	})
	var lists sync.WaitGroup
	for range 3 * maxConnections {
		lists.Go(func() { wantListLocated(t, fsys) })
	}
	lists.Wait()
}

// rpcDataNode serves the blocks of content, whose ids are their offsets, without checksums.
func rpcDataNode(t *testing.T, connections *atomic.Int32) (port string) {
	_, port, _ = net.SplitHostPort(listen(t, func(c net.Conn) {
		connections.Add(1)
		start := make([]byte, 4) // version, operation and the request's length
		_, _ = io.ReadFull(c, start)
		request := make([]byte, start[3])
		_, _ = io.ReadFull(c, request)
		const kind = "hadoop.hdfs.OpReadBlockProto"
		offset, length := field(t, kind, request, "offset").Uint(), field(t, kind, request, "len").Uint()
		block := content[:twoBlocks[1].Offset]
		if offset+length != uint64(len(block)) {
			block = content[len(block):]
		}
		_, _ = c.Write(encode(t, "hadoop.hdfs.BlockOpResponseProto", fmt.Sprintf(`status:SUCCESS
			readOpChecksumInfo {chunkOffset:%d checksum{type:CHECKSUM_NULL bytesPerChecksum:512}}`, offset)))
		for _, data := range [][]byte{block[offset:], nil} {
			header := encode(t, "hadoop.hdfs.PacketHeaderProto",
				fmt.Sprintf("offsetInBlock:%d seqno:0 lastPacketInBlock:%t dataLen:%d", offset, data == nil, len(data)))
			packet := append(binary.BigEndian.AppendUint32(nil, uint32(len(data)+4)), 0)
			_, _ = c.Write(append(append(packet, header...), data...))
		}
		staySilent(c)
	}))
	return port
}

// wantForwardReads reads small pieces, with gaps, from the middle of content to its end.
func wantForwardReads(t *testing.T, fsys *FS) {
	t.Helper()
	f, err := fsys.Open("/data/a")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	piece := make([]byte, 101)
	for offset := 5003; offset+len(piece) < len(content); offset += 150 {
		_, err := f.(io.ReaderAt).ReadAt(piece, int64(offset))
		if err != nil || !bytes.HasPrefix(content[offset:], piece) {
			t.Fatalf("at %d: %q, %v", offset, piece, err)
		}
	}
}

func TestRPCReadConnectsOnceForEachBlock(t *testing.T) {
	var connections atomic.Int32
	wantForwardReads(t, rpcFile(t, rpcDataNode(t, &connections)))
	if got := connections.Load(); got != 2 {
		t.Errorf("%d connections for two blocks", got)
	}
}

func TestRPCRefusals(t *testing.T) {
	const denied = `exceptionClassName:"org.apache.hadoop.security.AccessControlException" errorMsg:`
	for reply, want := range map[string]string{
		"": "File does not exist: /job.xml/x",
		denied + `"/job.xml (is not a directory)"`: "the path goes through a file: /job.xml (is not a directory)",
		denied + `"Permission denied: user=etl"`:   "permission denied to etl (Permission denied: user=etl)",
	} {
		_, err := rpcNameNode(t, func(string, []byte) string { return reply }).Stat("/job.xml/x")
		wantError(t, err, want)
		if errors.Is(err, fs.ErrPermission) != strings.HasPrefix(want, "permission") {
			t.Errorf("wrong kind: %v", err)
		}
	}
}

func TestUserRefusedByTheAccessList(t *testing.T) {
	address := listen(t, func(c net.Conn) {
		readGreeting(c)
		respond(t, c, `callId:4294967293 status:FATAL errorMsg:"User etl is not authorized for protocol"
			exceptionClassName:"org.apache.hadoop.security.authorize.AuthorizationException"`, nil)
		staySilent(c)
	})
	_, err := mount(t.Context(), t, "hdfs://"+address, nil, patient).Stat("/")
	wantError(t, err, "User etl is not authorized", "security.client.protocol.acl")
}

func TestDataProtectionIsChosenAsTheClientPrefers(t *testing.T) {
	for _, c := range []struct{ setting, offered, want string }{
		{"authentication privacy", "auth,auth-conf", "auth,auth-conf"},
		{"PRIVACY authentication", "auth,auth-conf", "auth-conf,auth"},
		{"privacy", "auth,auth-int,auth-conf", "auth-conf,auth-int,auth"},
		{"authentication", "auth-conf", "auth-conf"},
	} {
		challenge := []byte(`realm="0",qop="` + c.offered + `",charset=utf-8`)
		err := parseProtection(strings.Fields(c.setting)).choose(challenge)
		if want := `realm="0",qop="` + c.want + `",charset=utf-8`; string(challenge) != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", c.setting, challenge, err, want)
		}
	}
	err := parseProtection([]string{"privacy"}).choose([]byte(`qop="auth,auth-int"`))
	wantError(t, err, "asks for privacy, but the data node offers only authentication,integrity")
}
