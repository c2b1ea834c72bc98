package cluster

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"splittool/internal/store/backend"
)

// The kinds of failure that another attempt may avoid.
var (
	errStandby  = errors.New("standby name node")
	errNameNode = errors.New("unusable name node")
	errDataNode = errors.New("unusable data node")
)

// Remedies that several failures share.
const (
	setConfDir   = "set HADOOP_CONF_DIR to the cluster's client configuration"
	giveActive   = "Name the active name node, or the name service (" + setConfDir + ")."
	askForAccess = "Ask the cluster's administrator to allow this user in security.client.protocol.acl " +
		"(hadoop-policy.xml), or act as another user."
	copyInstead = "Copy the directory here with hdfs dfs -get, and give the copy."
	useWebHDFS  = "Use a webhdfs:// URL, or copy the directory here with hdfs dfs -get."
)

// notFound has HDFS's own words, which users search for. [FS.pathError] adds the path.
func notFound() error { return &backend.Failure{Kind: fs.ErrNotExist, Cause: "File does not exist"} }

// notDirectory quotes the name node's message, if there is one.
func notDirectory(message string) error {
	if message == "" {
		return &backend.Failure{Kind: syscall.ENOTDIR, Cause: "not a directory"}
	}
	return &backend.Failure{Kind: syscall.ENOTDIR, Cause: "the path goes through a file: " + message}
}

func standby() error { return backend.Fail(errStandby, "in standby", giveActive) }

func unreadableBlock(cause string) error {
	return backend.Fail(errDataNode, "a block is missing or out of reach: "+cause,
		"Run hdfs fsck on the file. If it is healthy, check that this machine can reach the data nodes.")
}

// explainException puts an exception that the cluster threw in the user's terms.
func explainException(class, message string, as identity) error {
	class = class[strings.LastIndexAny(class, ".$")+1:]
	message, _, _ = strings.Cut(message, "\n") // a stack trace follows
	switch {
	case class == "FileNotFoundException":
		return notFound()
	case class == "StandbyException", strings.Contains(message, "StandbyException"):
		return standby()
	case class == "ObserverRetryOnActiveException":
		return backend.Fail(errStandby, "is an observer, not the active name node", giveActive)
	case class == "InvalidToken", strings.Contains(message, "InvalidToken"):
		return badToken()
	case class == "SecurityException" && as.delegation != "": // the token cannot even be parsed
		return badToken()
	case class == "ParentNotDirectoryException",
		class == "AccessControlException" && strings.Contains(message, "is not a directory"):
		return notDirectory(message)
	case class == "AccessControlException":
		return as.denied(message)
	case class == "AuthorizationException":
		return backend.Fail(errNameNode, "refused the user: "+message, askForAccess)
	case class == "BlockMissingException", message == "No active nodes contain this block":
		return unreadableBlock("no live data node has it")
	case class == "SafeModeException", class == "RetriableException":
		return backend.Fail(errNameNode, "not ready: "+message, "Try again once the name node has started.")
	}
	return &backend.Failure{Cause: "the cluster answered " + class + ": " + message}
}
