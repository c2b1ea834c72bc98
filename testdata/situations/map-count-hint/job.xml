<configuration>
<property><name>mapred.mapper.new-api</name><value>false</value></property>
<property><name>mapred.map.tasks</name><value>12</value></property>
</configuration>
