<configuration>
<property><name>mapred.mapper.new-api</name><value>false</value></property>
</configuration>
