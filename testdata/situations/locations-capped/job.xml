<configuration>
<property><name>mapred.mapper.new-api</name><value>true</value></property>
<property><name>mapreduce.job.max.split.locations</name><value>3</value></property>
</configuration>
