<configuration>
<property><name>mapred.mapper.new-api</name><value>true</value></property>
</configuration>
