<configuration>
<property><name>mapred.mapper.new-api</name><value>true</value></property>
<property><name>dfs.replication</name><value>2</value></property>
</configuration>
