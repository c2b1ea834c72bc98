<configuration>
<property><name>mapred.mapper.new-api</name><value>true</value></property>
<property><name>mapred.max.split.size</name><value>256</value></property>
</configuration>
